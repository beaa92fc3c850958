// The lesson's own websocket, which is quicker than a rerun. Everything also works without it.
const ADDRESS = new URL("../line", import.meta.url).href.replace(/^http/, "ws");
const REOPEN_MS = 5000;

let socket;

export function open(onReply, onDeclined) {
  if (socket) return;
  let reply = {}; // each holds only what differs from the last
  socket = new WebSocket(ADDRESS);
  socket.binaryType = "arraybuffer";
  socket.onmessage = ({ data }) => {
    const parts = JSON.parse(new TextDecoder().decode(data));
    if ("declined" in parts) onDeclined(parts.declined);
    else onReply((reply = { ...reply, ...parts }));
  };
  socket.onclose = () => {
    setTimeout(() => (socket = null), REOPEN_MS);
    onDeclined();
  };
}

export const close = () => socket?.close();

// Returns whether it went.
export function send(message) {
  const isOpen = socket?.readyState === WebSocket.OPEN;
  if (isOpen) socket.send(JSON.stringify(message));
  return isOpen;
}
