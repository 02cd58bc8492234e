// A llama whose only knowledge is which token follows which, so that a real server can run it with no download.
// Its attention and feed-forward weights are zero: a token's embedding goes straight to the output layer.
const WIDTH = 64;
const [UINT32, INT32, FLOAT32, STRING, ARRAY] = [4, 5, 6, 8, 9];
const [NORMAL, UNKNOWN, CONTROL, BYTE] = [1, 2, 3, 6];

const u32 = (value: number): Buffer => Buffer.from(Uint32Array.of(value).buffer);
const u64 = (value: number): Buffer => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const f32 = (...values: number[]): Buffer => Buffer.from(Float32Array.from(values).buffer);
const text = (value: string): Buffer => Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)]);
const list = (type: number, items: Buffer[]): Buffer[] => [u32(ARRAY), u32(type), u64(items.length), ...items];
const byteToken = (code: number): string => `<0x${code.toString(16).toUpperCase().padStart(2, '0')}>`;

/** A GGUF file. To a prompt that ends in `!` the model replies `afterMark`, and to any other `usually`. */
export function tinyModel(usually: string, afterMark: string): Buffer {
  const bytes = Array.from({ length: 256 }, (_, code) => byteToken(code));
  const tokens = ['<unk>', '<s>', '</s>', ...bytes, usually, afterMark];
  const types = [UNKNOWN, CONTROL, CONTROL, ...bytes.map(() => BYTE), NORMAL, NORMAL];
  const stateAfter = (token: string): number => [byteToken(33), usually, afterMark].indexOf(token) + 1;
  const nextIn = [usually, afterMark, '</s>', '</s>'];
  const matrix = (weight: (token: string, state: number) => number): Buffer =>
    Buffer.concat(tokens.map((token) => f32(...Array.from({ length: WIDTH }, (_, state) => weight(token, state)))));

  const numbers = {
    context_length: 32_768,
    embedding_length: WIDTH,
    feed_forward_length: WIDTH,
    block_count: 1,
    'attention.head_count': 1,
  };
  const fields = Object.entries({
    'general.architecture': [u32(STRING), text('llama')],
    ...Object.fromEntries(Object.entries(numbers).map(([name, value]) => [`llama.${name}`, [u32(UINT32), u32(value)]])),
    'llama.attention.layer_norm_rms_epsilon': [u32(FLOAT32), f32(1e-5)],
    'tokenizer.ggml.model': [u32(STRING), text('llama')],
    'tokenizer.ggml.tokens': list(STRING, tokens.map(text)),
    'tokenizer.ggml.scores': list(
      FLOAT32,
      tokens.map(() => f32(0)),
    ),
    'tokenizer.ggml.token_type': list(INT32, types.map(u32)),
  });

  const ones = f32(...Array<number>(WIDTH).fill(1));
  const zeros = Buffer.alloc(4 * WIDTH * WIDTH);
  const squares = ['attn_q', 'attn_k', 'attn_v', 'attn_output', 'ffn_gate', 'ffn_up', 'ffn_down'];
  const tensors: [string, Buffer][] = [
    ['token_embd', matrix((token, state) => Number(stateAfter(token) === state))],
    ['output', matrix((token, state) => (nextIn[state] === token ? 10 : 0))],
    ...['output_norm', 'blk.0.attn_norm', 'blk.0.ffn_norm'].map((name): [string, Buffer] => [name, ones]),
    ...squares.map((name): [string, Buffer] => [`blk.0.${name}`, zeros]),
  ];
  let offset = 0;
  const table = tensors.flatMap(([name, { length }]) => {
    const shape = length === ones.length ? [WIDTH] : [WIDTH, length / ones.length];
    offset += length;
    return [text(`${name}.weight`), u32(shape.length), ...shape.map(u64), u32(0), u64(offset - length)];
  });

  const counts = [Buffer.from('GGUF'), u32(3), u64(tensors.length), u64(fields.length)];
  const head = Buffer.concat([...counts, ...fields.flatMap(([key, value]) => [text(key), ...value]), ...table]);
  return Buffer.concat([head, Buffer.alloc(-head.length & 31), ...tensors.map(([, data]) => data)]);
}
