//! glTF's binary container, for tests and benchmarks that write their own files.

/// The bytes of a `.glb` of this JSON and this buffer.
pub fn glb(json: &str, buffer: &[u8]) -> Vec<u8> {
    let mut text = json.as_bytes().to_vec();
    text.resize(text.len().next_multiple_of(4), b' ');
    let [whole, of_text, of_buffer] =
        [28 + text.len() + buffer.len(), text.len(), buffer.len()].map(|bytes| (bytes as u32).to_le_bytes());
    [&b"glTF\x02\0\0\0"[..], &whole, &of_text, b"JSON", &text, &of_buffer, b"BIN\0", buffer].concat()
}
