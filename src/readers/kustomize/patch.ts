import { applyOperation, isJsonPatch } from './json-patch';
import { strategicMerge } from './strategic-merge';
import { mentionsPluginServer } from '../../analysis/misplaced-keys';
import { Field } from '../../model/field';
import { Gap, Patch } from '../../model/setup';
import { mergeMaps, withPart } from '../compose';
import { describesRepoServer } from '../deployment';
import { Entry, kindOf } from '../entry';

/** Undefined when the patch deletes the object. */
export function applyPatch(entry: Entry, patch: Patch): Entry | undefined {
  const gaps: Gap[] = [];
  const object = isJsonPatch(patch.field) ? applyOperations(entry.object, patch.field, gaps) : applyMerge(entry.object, patch.field);
  const { server } = entry;
  if (!object || !server) return object && { ...entry, object };
  const first = server.form === 'patch' && !server.patches;
  return {
    ...entry,
    object,
    server: {
      ...server,
      field: first ? patch.field : server.field,
      patches: [...server.patches ?? [], patch],
      complete: server.complete && gaps.length === 0,
      gaps: [...server.gaps ?? [], ...gaps],
    },
  };
}

function applyOperations(object: Field, operations: Field, gaps: Gap[]): Field {
  return operations.items().reduce((patched, operation) => {
    const result = applyOperation(patched, operation);
    if (!result) gaps.push({ at: operation, reason: `the operation on ${operation.get('path').text} refers to something that the input does not show` });
    return result ?? patched;
  }, object);
}

/** A merge never renames. Custom resources have no merge keys, so their lists are replaced. */
function applyMerge(object: Field, patch: Field): Field | undefined {
  if (patch.get('$patch').text === 'delete') return undefined;
  const merged = kindOf(object) === 'Deployment' ? strategicMerge(object, patch) : mergeMaps(object, patch);
  return merged && [['kind'], ['metadata', 'name'], ['metadata', 'namespace']].reduce((result, path) => {
    const own = object.get(...path);
    return own.value === result.get(...path).value ? result : withPart(result, path, own.exists ? own : undefined);
  }, merged);
}

/** Whether a patch's content shows that it is for the repo-server. */
export function patchesRepoServer(patch: Field): boolean {
  if (!isJsonPatch(patch)) return describesRepoServer(patch);
  return mentionsPluginServer(patch) && patch.items().some((operation) => operation.get('path').text!.startsWith('/spec/template/'));
}
