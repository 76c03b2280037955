// Pages change things only through the public REST API.
export const words = document.body.dataset;

export class Problem extends Error {
  constructor({ detail, field, code }) {
    super(detail);
    Object.assign(this, { field, code });
  }
}

// XMLHttpRequest, because fetch cannot report an upload's progress.
export function call(method, path, body, onProgress) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open(method, path);
    request.responseType = "json";
    request.setRequestHeader("X-CSRF-Token", words.csrf);
    request.upload.onprogress = (event) => onProgress?.(event.loaded / event.total);
    request.onerror = () => reject(new Problem({ detail: words.offline }));
    request.onload = () =>
      request.status < 400 ? resolve(request.response) : reject(new Problem(request.response ?? { detail: words.offline }));
    if (body === undefined || body instanceof FormData) return request.send(body);
    request.setRequestHeader("Content-Type", "application/json");
    request.send(JSON.stringify(body));
  });
}
