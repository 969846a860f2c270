# docker build -t fleetpathd .                        (in the source tree)
# docker compose up -d                                (beside this file)
# docker compose exec fleetpathd cat /data/token      (the token that the daemon made)
name: fleetpath

services:
  fleetpathd:
    image: fleetpathd
    pull_policy: never
    restart: unless-stopped
    # Loopback only: other machines come through the proxy of nginx.conf.
    ports:
      - 127.0.0.1:8080:8080
    environment:
      FLEETPATH_LOG_FORMAT: json
      FLEETPATH_MEMORY_MB: "1536"
    mem_limit: 2g
    volumes:
      - data:/data
    stop_grace_period: 30s
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  data:
