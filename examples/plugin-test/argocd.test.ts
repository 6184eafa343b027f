import { App } from 'cdk8s';
import { Renderer } from 'cdk8s-argocd-cmp';
import { Argocd } from './argocd';

test('the plugin fills in the host', () => {
  const { web } = new Argocd(new App(), 'shop.example.com');
  const { manifests } = Renderer.renderApplication(web);
  expect(manifests).toMatchObject([{ kind: 'ConfigMap', data: { url: 'https://shop.example.com/' } }]);
});
