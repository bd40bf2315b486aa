//! The lines of a transcript, read in bounded memory.

use std::io::{self, BufRead, BufReader, Read};

use ruzstd::decoding::{FrameDecoder, StreamingDecoder};

const BUFFER_LEN: usize = 1 << 16;
/// A longer line counts as broken.
const MAX_LINE_LEN: usize = 16 << 20;
const ZSTD_MAGIC: [u8; 4] = [0x28, 0xb5, 0x2f, 0xfd];

/// Calls `visit` with each line of `input`, which may be compressed. A line that is too long is passed as `None`.
pub(super) fn for_each(input: impl Read, visit: impl FnMut(Option<&[u8]>)) -> io::Result<()> {
    let mut input = BufReader::with_capacity(BUFFER_LEN, input);
    if input.fill_buf()?.starts_with(&ZSTD_MAGIC) {
        let frames = Frames(Some(StreamingDecoder::new(input).map_err(io::Error::other)?));
        return split(BufReader::with_capacity(BUFFER_LEN, frames), visit);
    }
    split(input, visit)
}

fn split(mut input: impl BufRead, mut visit: impl FnMut(Option<&[u8]>)) -> io::Result<()> {
    let mut line = Vec::new();
    while input.by_ref().take(MAX_LINE_LEN as u64).read_until(b'\n', &mut line)? > 0 {
        if line.len() == MAX_LINE_LEN && !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
            visit(None);
        } else {
            visit(Some(&line));
        }
        line.clear();
    }
    Ok(())
}

/// Reads all the frames of a Zstandard file in turn, since the decoder by itself stops after the first.
struct Frames<R: BufRead>(Option<StreamingDecoder<R, FrameDecoder>>);

impl<R: BufRead> Read for Frames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(frame) = &mut self.0 {
            let count = frame.read(buffer)?;
            if count > 0 || buffer.is_empty() || frame.get_mut().fill_buf()?.is_empty() {
                return Ok(count);
            }
            let next = self.0.take().map(|frame| StreamingDecoder::new(frame.into_inner()));
            self.0 = next.transpose().map_err(io::Error::other)?;
        }
        Ok(0)
    }
}
