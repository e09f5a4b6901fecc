web: guandian serve --host 0.0.0.0 --port $PORT --no-browser --no-worker
worker: guandian worker
