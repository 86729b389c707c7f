/** Both ends write `socket.emit` and `socket.on`, often with one name. So each direction has a channel of its own. */
import type { Framework, Rule } from "../facts/wiring/framework";
import { npmPackage } from "./manifests";

export const [fromClient, fromServer] = ["message to the server", "message to the client"];
const receiver = "(\\b(io|server|client|nsp|namespace)|[sS]ocket)\\b";
const onlyOnServers = "\\bio\\.(on|emit|to|in|of)\\(|\\bsocket\\.(broadcast|join|to)\\b";

const rulesOfEnd = (sent: string, heard: string): Rule[] => [
  { is: "send", call: "emit emitWithAck", receiver, channel: sent, key: 0 },
  { is: "listen", kind: "listener", call: "on once", receiver, arguments: 2, channel: heard, key: 0, handler: 1 },
];

export const socketIoServer: Framework = {
  name: "Socket.IO",
  languages: ["js"],
  imports: ["socket.io", "@nestjs/websockets"],
  sign: onlyOnServers,
  manifest: npmPackage("socket\\.io"),
  rules: [
    ...rulesOfEnd(fromServer, fromClient),
    { is: "listen", kind: "listener", annotation: "SubscribeMessage", channel: fromClient, key: 0 },
  ],
};

export const socketIoClient: Framework = {
  name: "Socket.IO client",
  languages: ["js"],
  imports: ["socket.io-client"],
  // From the start of the file: nothing in it shows a server, and it uses a socket.
  sign: `(?<![^])(?![^]*(${onlyOnServers}|(from |require\\()["'](socket\\.io|@nestjs/websockets|ws|(node:)?(net|tls|https?))["']))[^]*[sS]ocket(\\(\\))?\\??\\s*\\.(on|emit)\\(`,
  manifest: npmPackage("socket\\.io-client"),
  rules: rulesOfEnd(fromClient, fromServer),
};
