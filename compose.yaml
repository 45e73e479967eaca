# Put a token in .env, start it, and log in with that token at http://127.0.0.1:8473:
#   echo "PAGEDRAIN_TOKEN=$(openssl rand -hex 24)" | tee -a .env
#   docker compose up -d
services:
  pagedrain:
    build: .
    image: pagedrain
    command: [serve, --edit]
    restart: unless-stopped
    # It also holds the variables that profiles name.
    env_file: [{path: .env, required: false}]
    environment:
      PAGEDRAIN_TOKEN: ${PAGEDRAIN_TOKEN:?set it in .env to a long random text}
      PAGEDRAIN_LISTEN: ":8473"
      PAGEDRAIN_LOG_FORMAT: json
    ports: ["127.0.0.1:8473:8473"]
    volumes:
      # A new volume belongs to the image's user. For a folder of your own, see "The container" in docs/operations.md.
      - profiles:/profiles
      - data:/data
    read_only: true
    tmpfs: [/tmp, "/home/pagedrain:uid=10001,gid=10001"]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
volumes:
  profiles:
  data:
