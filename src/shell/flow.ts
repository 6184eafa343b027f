import { Flow, Invocation } from './account';

function childrenOf(flow: Flow): readonly (Flow | undefined)[] {
  switch (flow.kind) {
    case 'run': return [...flow.substitutions.map((substitution) => substitution.flow), flow.invocation.body?.flow];
    case 'expand': return flow.substitutions.map((substitution) => substitution.flow);
    case 'sequence': return flow.steps;
    case 'pipeline': return flow.stages;
    case 'case': return flow.branches;
    case 'and':
    case 'or': return [flow.left, flow.right];
    case 'if': return [flow.condition, flow.then, flow.otherwise];
    case 'loop': return [flow.condition, flow.body];
    case 'opaque': return [];
    default: return [flow.body];
  }
}

/** Every command within a flow, outer ones first. */
export function invocationsIn(flow: Flow): Invocation[] {
  const inner = childrenOf(flow).flatMap((child) => (child ? invocationsIn(child) : []));
  return flow.kind === 'run' ? [flow.invocation, ...inner] : inner;
}
