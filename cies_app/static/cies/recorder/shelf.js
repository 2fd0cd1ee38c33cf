// Takes in this browser's IndexedDB, chunk by chunk. A take is {id, owner, started, type, seconds}.
// The owner names a user and an assignment, because classrooms share computers. Practice has its
// own owner, so that a take is never offered as the other kind.

let opening;

function database() {
  opening ??= new Promise((resolve, reject) => {
    const request = indexedDB.open("cies-takes", 1);
    request.onupgradeneeded = () => {
      request.result.createObjectStore("takes", { keyPath: "id" }).createIndex("owner", "owner");
      request.result.createObjectStore("chunks");
    };
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
  return opening;
}

async function transact(mode, work) {
  // Strict, so that what was written outlasts a flat battery too.
  const transaction = (await database()).transaction(["takes", "chunks"], mode, {
    durability: "strict",
  });
  const request = work(transaction.objectStore("takes"), transaction.objectStore("chunks"));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request?.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

const allOf = ({ id }) => IDBKeyRange.bound([id, 0], [id, Infinity]);

export const takesOf = (owner) => transact("readonly", (takes) => takes.index("owner").getAll(owner));

export const chunksOf = (take) => transact("readonly", (_, chunks) => chunks.getAll(allOf(take)));

export function addChunk(take, number, chunk) {
  return transact("readwrite", (takes, chunks) => {
    takes.put(take);
    chunks.put(chunk, [take.id, number]);
  });
}

export function remove(take) {
  return transact("readwrite", (takes, chunks) => {
    takes.delete(take.id);
    chunks.delete(allOf(take));
  });
}
