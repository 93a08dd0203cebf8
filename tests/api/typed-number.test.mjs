import assert from 'node:assert/strict';
import { test } from 'node:test';
import { importSource } from './source-support.mjs';

const { parseTypedNumber } = await importSource('base/typed-number');

test('a number is read however it is typed', () => {
  const typed = { '0,5': 0.5, ',5': 0.5, ' 0.5 ': 0.5, '0,005': 0.005, '1,25': 1.25, '5.': 5, '+3': 3, '０．５': 0.5 };
  const signed = { '1e-3': 0.001, '2,5E2': 250, '−2': -2, '1e−3': 0.001, '-0,5': -0.5 };
  for (const [text, number] of Object.entries({ ...typed, ...signed })) assert.equal(parseTypedNumber(text), number);
});

test('text is never half read, nor guessed at', () => {
  const wrong = ['', ' ', '.', '-', 'abc', '5abc', '1e', '0x10', '1 2', '1.2.3', 'Infinity', 'NaN', '1e999'];
  for (const text of [...wrong, '1,000', '-12,500', '1,000.5']) assert.equal(parseTypedNumber(text), undefined, text);
});
