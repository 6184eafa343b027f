import { variantsOf } from '../../../analysis/committed-scripts';
import { Reporter, Rule } from '../../rule';

/** Makes a rule about a plugin's commands follow them into the scripts that its Applications keep in their repository. */
export function withCommittedScripts(rule: Rule): Rule {
  const { checkPlugin } = rule;
  return !checkPlugin ? rule : {
    ...rule,
    checkPlugin(plugin, setup, report): void {
      const { plugins, complete } = variantsOf(setup, plugin);
      if (!complete) report.notChecked(`the Applications of plugin "${plugin.effectiveName}" have too many different scripts to read them all`, plugin.field);
      const seen = new Set<string>();
      for (const variant of plugins) {
        // A fault in the plugin's own text shows in each variant.
        const earlier = new Set(seen);
        const once: Reporter = {
          notChecked: (reason, at) => report.notChecked(reason, at),
          fault(fault): void {
            const key = JSON.stringify([fault.at.document.origin, fault.at.path, fault.offset, fault.message]);
            if (!earlier.has(key)) report.fault(fault);
            seen.add(key);
          },
        };
        checkPlugin(variant, setup, once);
      }
    },
  };
}
