import { Finding } from '../engine/report';

const INSTALL_IT = 'list the plugin under `plugins` of the RepoServerWithSidecars';
const USE_BASH = 'write the command as Command.bash(...), which fails on any failure in a pipe';
const KEEP_MODES = 'set `preserveFileMode: true` on the CmpPlugin';

/** Rules speak of YAML. Where the constructs have a shorter way, this adds it. */
const CONSTRUCT_FIXES: Readonly<Record<string, string>> = {
  'plugin-without-sidecar': INSTALL_IT,
  'plugin-name-unknown': `use PluginApplication, which writes the name, and ${INSTALL_IT}`,
  'pipe-hides-failure': USE_BASH,
  'pipefail-under-dash': USE_BASH,
  'bashism-under-sh': 'write the command as Command.bash(...)',
  'argv-needs-shell': 'write the command as Command.bash(...)',
  'program-missing': 'add the program with `tools` or `scripts` on the CmpPlugin, or give it an `image` that has it',
  'repo-script-not-executable': KEEP_MODES,
  'discovery-rule-required': 'set `discover` on the CmpPlugin, such as Discovery.fileName(...)',
};

export function inConstructTerms(finding: Finding): Finding {
  const fix = CONSTRUCT_FIXES[finding.rule];
  return {
    ...finding,
    // cdk8s-plus and our constructs call their main object "Resource".
    file: finding.file.replace(/(\/Resource)+$/, ''),
    fix: fix ? `${finding.fix}\nWith the constructs: ${fix}.` : finding.fix,
  };
}
