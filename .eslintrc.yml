# SPDX-License-Identifier: MIT
root: true
extends: eslint:recommended
env: { browser: true, es6: true }
globals: { DecompressionStream: readonly }
parserOptions: { ecmaVersion: 2019, sourceType: module }
rules:
  eqeqeq: error
  no-restricted-properties: [error, { property: innerHTML }, { property: insertAdjacentHTML }]
  no-shadow: error
  prefer-const: error
  semi: error
