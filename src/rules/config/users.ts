import { Field } from '../../model/field';
import { memoize } from '../../model/memo';
import { Setup } from '../../model/setup';

/** For each plugin name that Applications give, the first source that does. */
export const namedPlugins = memoize((setup: Setup): ReadonlyMap<string, { readonly application: string; readonly field: Field }> => {
  const named = new Map<string, { application: string; field: Field }>();
  for (const application of setup.applications) {
    for (const source of application.sources) {
      const field = source.field.get('plugin', 'name');
      if (field.text && !named.has(field.text)) named.set(field.text, { application: application.name, field });
    }
  }
  return named;
});
