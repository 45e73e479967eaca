import {readFileSync, readdirSync} from 'node:fs';
import js from '@eslint/js';
import globals from 'globals';

// browser/script.go joins these into one classic script.
const joined = ['tree', 'changes', 'chains', 'snapshot', 'cards', 'context', 'images', 'long-lists', 'scroll', 'controls', 'steps', 'storage', 'rest', 'photo'].map((name) => `browser/js/${name}.js`);

const read = (path) => readFileSync(new URL(path, import.meta.url), 'utf8');

// Go calls a script's function by its name in a string, so every word in a Go string may be such a call.
const calledFromGo = readdirSync(new URL('browser', import.meta.url))
  .filter((name) => name.endsWith('.go') && !name.endsWith('_test.go'))
  .flatMap((name) => read(`browser/${name}`).match(/(?<="|\\n)\w+(?=["(])/g) ?? []);

// The joined scripts share one scope. This configures a file so that it may use what the others declare,
// and may declare what only the others or Go use.
function sharingScope(file) {
  const others = joined.filter((other) => other !== file).map(read).join('\n').replace(/\/\*[^]*?\*\/|\/\/ .*/g, '');
  const theirs = [...others.matchAll(/^(const|let|class|function|async function) (\w+)/gm)];
  const used = new Set([...others.match(/\w+/g), ...calledFromGo]);
  const shared = read(file).match(/(?<=^(?:const|let|class|function|async function) )\w+/gm).filter((name) => used.has(name));
  return {
    files: [file],
    languageOptions: {
      globals: Object.fromEntries(theirs.map(([, kind, name]) => [name, kind === 'let' ? 'writable' : 'readonly'])),
    },
    rules: {'no-unused-vars': ['error', {varsIgnorePattern: `^(${shared.join('|')})$`}]},
  };
}

export default [
  {ignores: ['bin/', 'dist/']},
  js.configs.recommended,
  {rules: {'eqeqeq': 'error', 'no-var': 'error', 'prefer-const': 'error'}},
  {files: ['**/*.js'], languageOptions: {globals: globals.browser}},
  {files: ['**/*.mjs'], languageOptions: {globals: globals.node}},
  {files: ['browser/js/*.js'], languageOptions: {sourceType: 'script'}},
  ...joined.map(sharingScope),
];
