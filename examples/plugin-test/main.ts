// A plugin with a jest test, argocd.test.ts, which renders an Application without Argo CD or a cluster.
import { App } from 'cdk8s';
import { Argocd } from './argocd';

const app = new App();
new Argocd(app, 'example.com');
app.synth();
