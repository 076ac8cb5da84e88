#!/usr/bin/env bash
# Puts a real full run through llama-server and Ollama, both started here on loopback.
#
# usage: scripts/real-models.sh [--calibrate]
#
# Needs curl, ollama and llama-server on PATH. From conda-forge, install ollama and llama.cpp into
# separate environments: in one, Ollama loads the other's libggml and crashes.
#   MODEL      a Hugging Face repository with one model.safetensors
#   VOICEGATE  the binary to run (default: builds a debug one)
#   THREADS    for each server (default: its own choice)
#   WORK       where the model is kept between runs
# With --calibrate, `voicegate doctor --calibrate` runs too, through Ollama.
set -euo pipefail
cd "$(dirname "$0")/.."

MODEL=${MODEL:-HuggingFaceTB/SmolLM2-1.7B-Instruct}
WORK=${WORK:-$PWD/target/real-models/${MODEL##*/}}
LLAMA_URL=http://127.0.0.1:${LLAMA_PORT:-18080}
export OLLAMA_HOST=127.0.0.1:${OLLAMA_PORT:-18434} OLLAMA_MODELS=$WORK/ollama OLLAMA_NO_CLOUD=1
if [[ -z ${VOICEGATE:-} ]]; then
  cargo build --locked
  VOICEGATE=$PWD/target/debug/voicegate
fi

server=
stop_server() {
  [[ -z $server ]] || { kill "$server" && wait "$server"; } || true
  server=
}
trap stop_server EXIT

# start_server HEALTH_URL COMMAND...
start_server() {
  if curl -s -o /dev/null "$1"; then
    echo "$1 is taken; set LLAMA_PORT or OLLAMA_PORT" >&2
    exit 2
  fi
  "${@:2}" >"$WORK/$2.log" 2>&1 &
  server=$!
  curl -fs -o /dev/null --retry 120 --retry-delay 2 --retry-all-errors "$1"
}

# Ollama converts the weights to a GGUF file, which llama-server can serve too.
prepare_model() {
  mkdir -p "$WORK/weights"
  for file in {,generation_,tokenizer_}config.json tokenizer.json special_tokens_map.json \
    model.safetensors; do
    curl -fsSL -o "$WORK/weights/$file" "https://huggingface.co/$MODEL/resolve/main/$file"
  done
  echo 'FROM .' >"$WORK/weights/Modelfile"
  (cd "$WORK/weights" && ollama create imported --quantize q8_0)
  rm -r "$WORK/weights"
}

# judged_by PROVIDER URL ARGUMENT...: runs voicegate with none of the caller's config or keys.
judged_by() {
  env -i HOME="$WORK/home" VOICEGATE_PROVIDER="$1" VOICEGATE_BASE_URL="$2" VOICEGATE_MODEL=judge \
    VOICEGATE_PARALLEL=1 VOICEGATE_TIMEOUT=1800 VOICEGATE_MAX_TOKENS=500 "$VOICEGATE" "${@:3}"
}

# A small model may fail gates or leave some not judged. The check is that the server answered,
# tokens were counted and the audit was written.
full_run() {
  echo "== full run through $1 at $2"
  cp scripts/real-models-script.md "$WORK/script.md"
  judged_by "$1" "$2" doctor
  judged_by "$1" "$2" audit --force --fresh --write "$WORK/script.md" | tee "$WORK/$1.txt" || true
  grep -q 'tokens in' "$WORK/$1.txt"
  grep -q '^voice_safety_run:' "$WORK/script.md"
}

mkdir -p "$WORK/home"
start_server "http://$OLLAMA_HOST" ollama serve
ollama show imported >/dev/null 2>&1 || prepare_model >"$WORK/prepare.log" 2>&1
cat >"$WORK/Modelfile" <<END
FROM imported
${THREADS:+PARAMETER num_thread $THREADS}
END
ollama create judge -f "$WORK/Modelfile" >>"$WORK/prepare.log" 2>&1
full_run ollama "http://$OLLAMA_HOST"
if [[ ${1:-} == --calibrate ]]; then
  # Exit code 1 only says that the model is not fit to judge.
  judged_by ollama "http://$OLLAMA_HOST" doctor --calibrate || [[ $? == 1 ]]
fi
gguf=$(ollama show imported --modelfile | sed -n 's/^FROM //p')
stop_server

start_server "$LLAMA_URL/health" llama-server --model "$gguf" --offline --parallel 1 \
  --ctx-size 8192 --host 127.0.0.1 --port "${LLAMA_URL##*:}" ${THREADS:+--threads "$THREADS"}
full_run openai "$LLAMA_URL/v1"
echo "Both servers completed a full run."
