import { expect, test } from 'vitest';
import { htmlText } from '../../../../src/drivers/native/tools/web-fetch.ts';

test('a page becomes its words, a block a line', () => {
  const page =
    '<!doctype html><style>p{}</style><SCRIPT>if (a<b) go()</SCRIPT><h1>Guide</h1><p>1 < 2 &amp;&#x20;<b>so</b>&#33; &copy;</p>';

  expect(htmlText(page)).toBe('Guide\n1 < 2 & so! &copy;');
});

test('tags that never close stay text', () => {
  expect(htmlText('<a '.repeat(300_000))).toHaveLength(900_000 - 1);
});
