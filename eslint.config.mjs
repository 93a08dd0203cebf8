import js from '@eslint/js';
import globals from 'globals';
import tseslint from 'typescript-eslint';

const SWALLOWED = 'Report the error, or catch only the one that is expected and say why.';

export default tseslint.config(
  { ignores: ['build', '**/dist', 'site', '**/target', 'tests/fixtures'] },
  js.configs.recommended,
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  { files: ['**/*.jsx'], languageOptions: { parserOptions: { ecmaFeatures: { jsx: true } } } },
  {
    files: ['www/**/*.ts'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      // Lit calls event listeners with the element as `this`.
      '@typescript-eslint/unbound-method': 'off',
      'no-restricted-syntax': [
        'error',
        { selector: 'CatchClause[param=null]', message: SWALLOWED },
        { selector: "CallExpression[callee.property.name='catch'] > :function[params.length=0]", message: SWALLOWED },
        { selector: 'SequenceExpression', message: 'Write one statement for each thing.' },
      ],
    },
  },
);
