// Prints {"path::name": digest} for the functions and classes in the files named on stdin, as the
// TypeScript compiler reads them. The product uses tree-sitter, so the two share no parser.
const { createHash } = require("node:crypto");
const { readFileSync } = require("node:fs");
const ts = require("typescript");

function dump(node) {
  if (ts.isParenthesizedExpression(node)) return dump(node.expression);
  if (ts.isParenthesizedTypeNode(node)) return dump(node.type);
  if (ts.isEmptyStatement(node) || ts.isSemicolonClassElement(node)) return "";
  const isKey = node.parent.name === node && ts.isStringLiteral(node);
  const parts = [isKey ? ts.SyntaxKind.Identifier : node.kind, node.text, node.operator];
  parts.push(node.flags & (ts.NodeFlags.BlockScoped | ts.NodeFlags.OptionalChain));
  ts.forEachChild(node, (child) => void parts.push(dump(child)));
  return `(${parts.filter((part) => part !== "").join(" ")})`;
}

const isFunction = (node) => node && (ts.isFunctionExpression(node) || ts.isArrowFunction(node));

function* definitions(statements, prefix) {
  for (const node of statements) {
    if ((ts.isFunctionDeclaration(node) || ts.isClassDeclaration(node)) && node.name) {
      yield [prefix + node.name.text, dump(node)];
      if (node.members) yield* definitions(node.members, `${prefix}${node.name.text}.`);
    } else if (ts.isConstructorDeclaration(node)) {
      yield [`${prefix}constructor`, dump(node)];
    } else if (ts.isMethodDeclaration(node) || ts.isAccessor(node)) {
      if (ts.isMemberName(node.name)) yield [prefix + node.name.text, dump(node)];
    } else if (ts.isVariableStatement(node)) {
      const keywords = (node.modifiers ?? []).map(dump) + node.declarationList.getFirstToken().getText();
      for (const variable of node.declarationList.declarations) {
        if (ts.isIdentifier(variable.name) && isFunction(variable.initializer)) {
          yield [prefix + variable.name.text, keywords + dump(variable)];
        }
      }
    } else if (ts.isExpressionStatement(node) && ts.isBinaryExpression(node.expression)) {
      const { left, right } = node.expression;
      const name = left.getText().replace(/^(module\.)?exports\.?|\.prototype\b/g, "");
      if (isFunction(right) && /^[\w$.]+$/.test(name)) yield [name, dump(node)];
    }
  }
}

const symbols = {};
for (const path of JSON.parse(readFileSync(0, "utf8"))) {
  const file = ts.createSourceFile(path, readFileSync(path, "utf8"), ts.ScriptTarget.Latest, true);
  for (const [name, tree] of definitions(file.statements, "")) {
    const key = `${path}::${name}`;
    symbols[key] = createHash("sha1").update((symbols[key] ?? "") + tree).digest("hex");
  }
}
console.log(JSON.stringify(symbols));
