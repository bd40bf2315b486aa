//! Each oracle must be able to fail.

mod shells;
