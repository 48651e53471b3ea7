// A scene that a link describes.
export function ScenePage() {
  return <main />;
}
