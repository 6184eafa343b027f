import { entryOf, isWholeRepoServer, upstreamRepoServer } from './deployment';
import { Bundle, Entry, isArgoKind, kindOf } from './entry';
import { declaredReleases } from './helm/declared-releases';
import { looseReleases } from './helm/loose-releases';
import { Release, renderRelease } from './helm/release';
import { Build } from './kustomize/build';
import { isKustomization, outermostKustomizations } from './kustomize/kustomization';
import { applyPatch, patchesRepoServer } from './kustomize/patch';
import { describesOperatorResource, readOperatorResource } from './operator';
import { directoryOf, nearness } from './origins';
import { Pool } from './pool';
import { WIRES_SIDECAR } from './unread';
import { mentionsPluginServer } from '../analysis/misplaced-keys';
import { VERSION_ANNOTATION } from '../model/annotations';
import { best, groupBy } from '../model/collections';
import { Document, Field } from '../model/field';

/** One repo-server, and the objects that are known to come with it. */
export interface Install {
  /** The document by whose origin the install's neighbours are found. */
  readonly home: Document;
  readonly bundle: Bundle;
}

interface Found {
  readonly installs: Install[];
  /** The objects that no install holds. */
  readonly loose: Field[];
  /** The documents that hold a sidecar in a form that we do not read. */
  readonly overlooked: Field[];
}

/** Finds every install in the input. */
export function findInstalls(pool: Pool): Found {
  const installs: Install[] = [];
  const built: Field[] = [];
  const loose: Field[] = [];
  const roots = outermostKustomizations(pool);
  for (const root of roots) {
    const bundle: Bundle = (version) => new Build(pool, version).run(root)
      .flatMap((entry) => (isArgoKind(entry.object, 'ArgoCD') ? readOperatorResource(entry.object, version) : entry));
    const entries = bundle();
    const servers = serversIn(entries);
    for (const { object, server } of entries) if (!server) (servers.length === 1 ? built : loose).push(object);
    if (servers.length === 1) installs.push({ home: root.document, bundle });
    else installs.push(...servers.map((_, index): Install => ({ home: root.document, bundle: (version) => [serversIn(bundle(version))[index]] })));
  }

  const declaring = new Set<Field>();
  const releases: Release[] = [];
  const objects = [...built, ...loose, ...pool.unclaimed()];
  for (const object of objects) {
    const declared = declaredReleases(object, objects, pool);
    if (declared.length > 0) declaring.add(object);
    releases.push(...declared);
  }

  const [values, wholes, patches]: Field[][] = [[], [], []];
  for (const object of pool.unclaimed().filter((root) => !isKustomization(root))) {
    if (describesOperatorResource(object)) installs.push({ home: object.document, bundle: (version) => readOperatorResource(object, version) });
    else if (!['Deployment', 'StatefulSet'].includes(kindOf(object) ?? 'Deployment')) loose.push(object);
    else if (isWholeRepoServer(object)) wholes.push(object);
    else if (patchesRepoServer(object)) patches.push(object);
    else if (kindOf(object)) loose.push(object);
    else if (!declaring.has(object) && !object.get('releases').items().length) values.push(object);
  }
  releases.push(...looseReleases(values, pool));
  installs.push(...releases.map(installOfRelease));
  const plainValues = releases.filter((release) => !release.values.some(mentionsPluginServer)).flatMap((release) => release.values);
  const doubts = new Map([
    ...plainValues.map((root) => [directoryOf(root), 'this patch may be for the Helm release beside it; check the patched output'] as const),
    ...roots.map((root) => [directoryOf(root), 'the kustomization beside this patch does not use it'] as const),
  ]);
  installs.push(...patchedDeployments(wholes, patches, doubts));

  // Values that a ConfigMap holds lead back to it.
  const read = new Set([...declaring, ...releases.flatMap((release) => release.values)].flatMap((field) => field.lineage).map(({ document }) => document));
  const overlooked = [...loose, ...values, ...pool.foreign].filter((root) => !read.has(root.document) && holdsSidecar(root));
  return { installs, loose, overlooked };
}

function holdsSidecar(root: Field): boolean {
  return mentionsPluginServer(root) && WIRES_SIDECAR.test(JSON.stringify(root.value));
}

function serversIn(entries: readonly Entry[]): Entry[] {
  return entries.filter(({ server }) => server);
}

function installOfRelease(release: Release): Install {
  return { home: release.values[release.values.length - 1].document, bundle: (version) => renderRelease(release, version) };
}

/** The patches of one directory are one install, over the nearest whole Deployment or else over upstream's. `doubts` are by directory. */
function patchedDeployments(wholes: readonly Field[], patches: readonly Field[], doubts: ReadonlyMap<string, string>): Install[] {
  const unpatched = new Set(wholes);
  const installs = [...groupBy(patches, (patch) => patch.document.instance ?? directoryOf(patch)).values()].map((group): Install => {
    const { document } = group[0];
    const nearest = best(wholes.filter((whole) => whole.document.instance === document.instance), (whole) => nearness(whole.document.origin, document.origin));
    const base = nearest.length === 1 ? nearest[0] : undefined;
    if (base) unpatched.delete(base);
    const reason = (document.instance === undefined ? doubts.get(directoryOf(group[0])) : undefined)
      ?? (base || group.some(speaksOfPlugins) ? undefined : 'this patch adds no sidecar, and may be only one of several');
    const bundle: Bundle = (version) => {
      const start = base ? entryOf(base) : upstreamRepoServer(group[0], version);
      const marked = reason ? { ...start, server: { ...start.server!, complete: false, gaps: [{ at: group[0], reason }] } } : start;
      return [group.reduce<Entry>((entry, field) => applyPatch(entry, { field }) ?? entry, marked)];
    };
    return { home: document, bundle };
  });
  return [...installs, ...[...unpatched].map((whole) => ({ home: whole.document, bundle: () => [entryOf(whole)] }))];
}

/** Our own output carries the annotation, and is whole even with no plugin. */
function speaksOfPlugins(patch: Field): boolean {
  if (patch.get('spec', 'template', 'metadata', 'annotations', VERSION_ANNOTATION).exists) return true;
  const containers = patch.get('spec', 'template', 'spec', 'containers').items();
  const sets = (key: string): boolean => containers.some((container) => container.get(key).exists);
  // A sidecar with neither an image nor mounts is one that another patch adds.
  const onlyAdjusts = containers.some(mentionsPluginServer) && !sets('volumeMounts');
  return sets('image') || (mentionsPluginServer(patch) && !onlyAdjusts);
}
