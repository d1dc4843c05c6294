# SPDX-License-Identifier: MIT
root: true
extends: eslint:recommended
env: { browser: true, es6: true }
parserOptions: { ecmaVersion: 2019, ecmaFeatures: { impliedStrict: true } }
rules:
  eqeqeq: error
  no-restricted-properties: [error, { property: innerHTML }, { property: insertAdjacentHTML }]
  no-shadow: error
  prefer-const: error
  semi: error
