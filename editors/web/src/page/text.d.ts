// The build gives such a file as its text.
declare module "*.md" {
  const text: string;
  export default text;
}
