export { CmpPlugin, CmpPluginOptions, CmpPluginProps, CmpPluginImportOptions } from './plugin/cmp-plugin';
export * from './plugin/command';
export * from './plugin/discovery';
export * from './plugin/image-plugin';
export * from './plugin/parameter';
export { IPlugin } from './plugin/plugin';
export * from './plugin/plugin-contract';
export * from './plugin/sidecar-options';
export { PluginIdentity, SidecarPlugin, SidecarPluginOptions } from './plugin/sidecar-plugin';

export { Step } from './steps/step';
export { StepDefinition, StepToolOptions } from './steps/definition';
export { DirectoryStepOptions } from './steps/directory';
export { EnvsubstStepOptions } from './steps/envsubst';
export { HelmStepOptions } from './steps/helm';
export { HelmRepository } from './steps/helm-dependencies';
export { HelmfileStepOptions } from './steps/helmfile';
export { KustomizeStepOptions } from './steps/kustomize';
export { SopsStepOptions } from './steps/sops';
export { VaultStepOptions } from './steps/vault';
export * from './steps/vault-auth';
export * from './steps/vault-backend';
export * from './tools/tool';
export { CertificateAuthority, NetworkOptions } from './tools/network';
export * from './credentials/workload-identity';

export * from './install/repo-server-with-sidecars';
export * from './install/install';
export { DeploymentInstallOptions } from './install/deployment';
export { HelmValuesInstallOptions } from './install/helm-values';
export { KustomizeInstallOptions } from './install/kustomize';
export { OperatorInstallOptions } from './install/operator';

export * from './application/plugin-application';
export * from './application/plugin-application-set';
export * from './application/options';
export { BuildVariable } from './application/build-variable';
export { ClusterGeneratorOptions, ApplicationSetGenerator, GitDirectoriesGeneratorOptions, GitGeneratorOptions } from './application/generator';

export { Checker, CheckOptions } from './engine/checker';
export * from './engine/check-validation';
export * from './engine/report';

export * from './render/options';
export * from './testing/renderer';
