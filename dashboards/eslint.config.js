import js from '@eslint/js';
import typescript from 'typescript-eslint';

export default typescript.config(js.configs.recommended, typescript.configs.recommendedTypeChecked, {
  languageOptions: { parserOptions: { projectService: true } },
  rules: { curly: 'error', eqeqeq: 'error', '@typescript-eslint/explicit-module-boundary-types': 'error' },
});
