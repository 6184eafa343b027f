import { Rule } from '../rule';

export const INSTALL_RULES: readonly Rule[] = [];
