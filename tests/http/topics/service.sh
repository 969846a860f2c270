# shellcheck shell=bash disable=SC2154
# Calls about the daemon itself.

call GET /v1
check 'gives the version and the limits' 200 '.name == "fleetpathd" and (.version | test("^[0-9]+[.][0-9]+[.][0-9]+"))
    and (.limits | has("max_map_cells") and has("max_delta_cells") and all(. >= 1))'
check_header Content-Type application/json
if [[ ! ${FLEETPATH_TEST_URL:-} ]]; then
    check 'the default limits admit large sites' 200 '.limits | .max_map_cells >= 1e8 and .max_upload_bytes > 4e8 and
        .max_delta_cells >= 1e6 and .max_json_values > 3e6 and .max_reports >= 1e4'
fi
for path in /healthz /readyz; do
    call GET "$path" '' --header 'X-Request-Id: probe-7'
    check "$path" 200 '. == {status: "ok"}'
done
check_header X-Request-Id probe-7
call HEAD /healthz '' --head
check 'HEAD works like GET' 200
call GET /openapi.yaml
judge 'serves its reference' 'OpenAPI 3.1' grep -q '^openapi: 3\.1' <<<"$body"
check_header Content-Type application/yaml
call GET /metrics
judge 'counts requests' 'a count for /healthz' \
    grep -q '^fleetpath_requests_total{method="GET",route="/healthz",status="200"} [1-9]' <<<"$body"
