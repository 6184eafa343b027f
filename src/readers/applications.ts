import { Checkouts } from './checkouts';
import { kindOf, nameOf, namespaceOf } from './entry';
import { fillIn, parametersOf } from './generators';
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
  const template: Omit<Application, 'sources'> = {
    field,
    metadata: body.get('metadata'),
    spec: body.get('spec'),
    name: nameOf(body) ?? nameOf(field) ?? '',
    // The controller creates Applications in the ApplicationSet's own namespace, whatever the template says.
    namespace: namespaceOf(field),
    templated,
    overridable: templated && (mayPatchSources(field.get('spec', 'templatePatch')) || overridesSources(field.get('spec', 'generators'))),
  };
  const { role, fields } = sourcesOf(template.spec);
  const withSources = (written: readonly Field[]): Application => {
    const sources: Source[] = [];
    // With the spread first, Node.js 20 gives each Application a hidden class of its own, which slows every rule.
    const application = { sources, ...template };
    written.forEach((source, index) => sources.push({ application, field: source, role, checkout: checkouts.of(source, field.document.checkouts?.[index]) }));
    return application;
  };
  const whole = withSources(fields);
  // Each source of a generated Application belongs to a copy of the template that has only that Application's sources.
  return templated && !whole.overridable ? { ...whole, sources: generatedFrom(whole).flatMap((written) => withSources(written).sources) } : whole;
}

/** The different lists of sources that an ApplicationSet's generators make of its template. */
function generatedFrom({ field, sources }: Application): Field[][] {
  const checkoutOf = (git: Field): Source['checkout'] =>
    sources.find((source) => source.field.get('repoURL').text === git.get('repoURL').text)?.checkout;
  const lists = parametersOf(field.get('spec'), checkoutOf).map((parameters) => sources.map((source) => fillIn(source.field, parameters)));
  return [...new Map(lists.map((list) => [JSON.stringify(list.map(({ value }) => value)), list])).values()];
}

function mayPatchSources(patch: Field): boolean {
  return /source|toYaml|toJson/i.test(patch.text ?? '');
}

function overridesSources(generators: Field): boolean {
  return generators.items().flatMap((generator) => generator.entries()).some(([, settings]) =>
    sourcesOf(settings.get('template', 'spec')).fields.length > 0 || overridesSources(settings.get('generators')));
}
