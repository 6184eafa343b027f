import { Checkouts } from './checkouts';
import { kindOf, nameOf, namespaceOf } from './entry';
import { Field } from '../model/field';
import { Application, Source } from '../model/setup';

/** The sources that Argo CD uses: the hydrator's, else a non-empty `sources`, else `source`. */
export function sourcesOf(spec: Field): { role: Source['role']; fields: Field[] } {
  const dry = spec.get('sourceHydrator', 'drySource');
  if (dry.exists) return { role: 'drySource', fields: [dry] };
  const several = spec.get('sources').items();
  if (several.length > 0) return { role: 'sources', fields: several };
  return { role: 'source', fields: spec.get('source').exists ? [spec.get('source')] : [] };
}

/** An Application, or an ApplicationSet's template. */
export function bodyOf(object: Field): Field {
  return kindOf(object) === 'ApplicationSet' ? object.get('spec', 'template') : object;
}

export function readApplication(field: Field, checkouts: Checkouts): Application {
  const body = bodyOf(field);
  const templated = body !== field;
  const sources: Source[] = [];
  const application: Application = {
    field,
    metadata: body.get('metadata'),
    spec: body.get('spec'),
    name: nameOf(body) ?? nameOf(field) ?? '',
    // The controller creates Applications in the ApplicationSet's own namespace, whatever the template says.
    namespace: namespaceOf(field),
    templated,
    overridable: templated && (mayPatchSources(field.get('spec', 'templatePatch')) || overridesSources(field.get('spec', 'generators'))),
    sources,
  };
  const { role, fields } = sourcesOf(application.spec);
  fields.forEach((source, index) => sources.push({ application, field: source, role, checkout: checkouts.of(source, field.document.checkouts?.[index]) }));
  return application;
}

function mayPatchSources(patch: Field): boolean {
  return /source|toYaml|toJson/i.test(patch.text ?? '');
}

function overridesSources(generators: Field): boolean {
  return generators.items().flatMap((generator) => generator.entries()).some(([, settings]) =>
    sourcesOf(settings.get('template', 'spec')).fields.length > 0 || overridesSources(settings.get('generators')));
}
