import { Rule } from '../rule';

export const SCRIPT_RULES: readonly Rule[] = [];
