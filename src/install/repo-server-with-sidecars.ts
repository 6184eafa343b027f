import { Chart, Duration } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { Construct } from 'constructs';
import * as v from 'valibot';
import { Install } from './install';
import { Installation } from './installation';
import { SidecarPlugin } from '../plugin/sidecar-plugin';
import { checkProps, flag, instanceOf, list, matching, nonEmptyText, struct } from '../props/check';
import { argocdVersion, named, namespaceName, waivers } from '../props/kubernetes';
import { outputPath } from '../props/output-path';
import { pathInChart } from '../props/scope';
import { Instance } from '../synth/instance';
import { NETWORK_OPTIONS, NetworkOptions } from '../tools/network';

/** How much the repo-server and its sidecars log. */
export enum LogLevel {
  /** Also logs each plugin's output, rendered secrets included. */
  DEBUG = 'debug',
  /** Argo CD's default. */
  INFO = 'info',
  /** Warnings and errors. */
  WARN = 'warn',
  /** Errors alone. */
  ERROR = 'error',
}

/** Properties of `RepoServerWithSidecars`. */
export interface RepoServerWithSidecarsProps {
  /** The exact version of Argo CD, such as `3.4.3`. It decides the sidecars' image and which features are allowed. */
  readonly argocdVersion: string;

  /** How Argo CD is installed. */
  readonly install: Install;

  /** The plugins to run, one sidecar each. */
  readonly plugins: SidecarPlugin[];

  /**
   * The namespace that Argo CD runs in.
   *
   * @default - the chart's; if it has none, objects get none and Applications get `argocd`
   */
  readonly namespace?: string;

  /**
   * Argo CD's image, for sidecars that name none. An image in your values, resource or Deployment takes precedence.
   *
   * @default - the official image at `argocdVersion`
   */
  readonly argocdImage?: string;

  /**
   * The cluster is OpenShift, which gives the whole pod one uid. None is set.
   *
   * @default false
   */
  readonly openShift?: boolean;

  /**
   * The uid of the repo-server and its sidecars, which must be the same.
   *
   * @default - the repo-server's own: 999, unless your values or Deployment say otherwise
   */
  readonly runAsUser?: number;

  /**
   * The account that the pod runs as, and that plugins' permissions are granted to.
   *
   * @default - the install's own
   */
  readonly serviceAccount?: kplus.IServiceAccount;

  /**
   * How long a render may take, from clone to output. This is a setting of the controller and the API server.
   *
   * @default - Argo CD's, 60 seconds
   */
  readonly renderTimeout?: Duration;

  /**
   * What not to send to any plugin: patterns on the whole path, where `*` stops at `/`, such as `.git/*`.
   *
   * @default - everything is sent
   */
  readonly tarExclusions?: string[];

  /**
   * How much the repo-server and its sidecars log.
   *
   * @default - Argo CD's, `LogLevel.INFO`
   */
  readonly logLevel?: LogLevel;

  /**
   * Sends plugins only the paths that an Application lists in `streamOnly`. From Argo CD 2.14.
   * Set it when those Applications are declared in another cdk8s app.
   *
   * @default - on if an Application in this app has `streamOnly`
   */
  readonly streamOnlyListedPaths?: boolean;

  /**
   * Mirrors, a proxy and a private CA, for clusters without direct access to the internet.
   *
   * @default - none
   */
  readonly network?: NetworkOptions;

  /**
   * Writes a contract for other teams' Applications to this file in the output directory, such as `contract/plugins.yml`.
   * In a folder of its own, `kubectl apply -f dist` does not take it for a manifest.
   *
   * @see PluginContract
   * @default - none is written
   */
  readonly contractFile?: string;

  /**
   * Rules to waive for this repo-server: the reason, by rule id.
   *
   * @default - none
   */
  readonly waivers?: { [rule: string]: string };
}

const PROPS = struct<RepoServerWithSidecarsProps>({
  argocdVersion,
  install: instanceOf(() => Install, 'Install.helmValues()'),
  plugins: list(instanceOf(() => SidecarPlugin, 'new CmpPlugin(...)')),
  namespace: v.optional(namespaceName),
  argocdImage: v.optional(nonEmptyText),
  openShift: flag,
  runAsUser: v.optional(v.pipe(v.number(), v.integer('must be a whole number'), v.minValue(1, 'must be above 0'))),
  serviceAccount: v.optional(named('ServiceAccount.fromServiceAccountName(...)')),
  renderTimeout: v.optional(instanceOf(() => Duration, 'Duration.minutes(3)')),
  tarExclusions: v.optional(list(matching(/^[^;\0]+$/, 'a pattern with no ";"'))),
  logLevel: v.optional(v.enum(LogLevel)),
  streamOnlyListedPaths: flag,
  network: v.optional(NETWORK_OPTIONS),
  contractFile: v.pipe(outputPath, v.check((file) => !file?.endsWith('.yaml'), 'must not end in .yaml, which the cdk8s CLI takes for a manifest; use .yml')),
  waivers,
});

/** One Argo CD instance's repo-server, with a correctly wired sidecar for each plugin. */
export class RepoServerWithSidecars extends Construct {
  /** @internal */
  public readonly _instance: Instance;

  constructor(scope: Construct, id: string, props: RepoServerWithSidecarsProps) {
    props = checkProps(pathInChart('RepoServerWithSidecars', scope, id), PROPS, props);
    super(scope, id);
    this._instance = new Installation(this, { ...props, namespace: props.namespace ?? Chart.of(this).namespace });
  }
}
