// node client.cjs PROGRAM TOOL ARGUMENTS calls one tool of `PROGRAM mcp` through npm's SDK, and prints the result.
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");

async function main(command, name, args) {
  const client = new Client({ name: "test", version: "1" });
  client.onerror = (error) => { throw error; }; // such as a line on stdout that is not JSON-RPC
  await client.connect(new StdioClientTransport({ command, args: ["mcp"], env: process.env }));
  const { tools } = await client.listTools();
  const result = await client.callTool({ name, arguments: JSON.parse(args) });
  console.log(JSON.stringify({ tools: tools.map((tool) => tool.name), ...result }));
  await client.close();
}

main(...process.argv.slice(2));
