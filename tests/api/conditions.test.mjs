// Values typed into a hyperparameter's filter mean what they do in Python.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { importSource } from './source-support.mjs';

const { flatHparams, mistakeIn, testOf } = await importSource('viewer/model/conditions', 'viewer/model/hparams');

const meets = (own, op, value) => testOf({ key: 'key', op, value })(flatHparams({ key: own }));

test('every spelling of a value matches it, and no other value', () => {
  const cases = [
    [true, ['True', 'TRUE', 'true', ' True ', '1'], ['False', 'None', 'yes please']],
    ['True', ['True', 'true'], ['False']],
    [false, ['False', '0'], ['True', 'None']],
    [null, ['None', 'none', 'null'], ['0', 'False']],
    ['None', ['None'], ['0']],
    [0.001, ['1e-3', '1E-3', '0,001', '.001', ' 0.001 ', '0.0010'], ['0.01', '1,000', 'abc']],
    [Math.fround(0.001), ['0.001'], ['0.0010001']],
    [0.0008144886973076099, ['0.0008144886973076099', '8.14488697308e-4'], ['0.000814']],
    [10000, ['10_000', '1e4', '10000.0'], ['10', '10001']],
    ['1e-3', ['0.001', '1e-3'], ['1']],
    [Infinity, ['inf'], ['-inf']],
    ['adam', ['adam', ' adam ', "'adam'", '"adam"'], ['Adam', 'adamw']],
    ['007', ['007', "'007'"], ['7']],
    ['1.10', ['1.10'], ['1.1']],
    [
      [64, 64],
      ['[64, 64]', '[64,64]', '(64, 64)', '[ 64.0, 64, ]'],
      ['[64]', '[64, 32]', '[[64], 64]', '64'],
    ],
    ['(0.9, 0.999)', ['[0.9,0.999]', '(0.9, 0.999)'], ['(0.9, 0.99)']],
    [['q proj', true, null], ["['q proj', True, None]"], ["['q', 'proj', True, None]"]],
  ];
  for (const [own, same, other] of cases) {
    for (const typed of [...same, ...other]) {
      const wanted = same.includes(typed);
      assert.deepEqual([meets(own, '=', typed), meets(own, '≠', typed)], [wanted, !wanted], `${own} and ${typed}`);
    }
  }
});

test('numbers are ordered however they are written, and None is in no order', () => {
  const passing = (op, typed) => [1e-4, '1e-3', 0.01, null, 'auto'].filter((own) => meets(own, op, typed));
  assert.deepEqual(passing('≤', '0,001'), [1e-4, '1e-3']);
  assert.deepEqual(passing('≥', '1e-3'), ['1e-3', 0.01]);
  assert.ok(meets('resnet101', '≥', 'resnet50'));
});

test('a key that a run lacks is None, unless the run has no hyperparameters at all', () => {
  const isNone = testOf({ key: 'clip', op: '=', value: 'None' });
  assert.deepEqual([isNone(flatHparams({ lr: 1 })), isNone(flatHparams({}))], [true, false]);
});

test('text that can match nothing is pointed out', () => {
  assert.match(mistakeIn('1,000', [1, 1000]), /number/);
  assert.match(mistakeIn('Ture', [false, true]), /True or False/);
  assert.deepEqual([mistakeIn('None', [1]), mistakeIn('auto', [1, 'auto'])], [undefined, undefined]);
});
