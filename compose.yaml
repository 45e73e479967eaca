# Put a token in .env, start it, and log in with that token at http://127.0.0.1:8473:
#   mkdir -p profiles && echo "PAGEDRAIN_TOKEN=$(openssl rand -hex 24)" | tee -a .env
#   docker compose up -d
services:
  pagedrain:
    build: .
    image: pagedrain
    command: [serve, --edit]
    restart: unless-stopped
    depends_on: {share-profiles: {condition: service_completed_successfully}}
    # It also holds the variables that profiles name.
    env_file: [{path: .env, required: false}]
    environment:
      PAGEDRAIN_TOKEN: ${PAGEDRAIN_TOKEN:?set it in .env to a long random text}
      PAGEDRAIN_LISTEN: ":8473"
      PAGEDRAIN_LOG_FORMAT: json
    ports: ["127.0.0.1:8473:8473"]
    volumes:
      - ./profiles:/profiles
      - data:/data
    read_only: true
    tmpfs: [/tmp, "/home/pagedrain:uid=10001,gid=10001"]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
  # Lets the daemon's group write to ./profiles, which belongs to you, or to root if Docker has just created it.
  # If that fails, the sites run all the same, and the pages say why they cannot be edited.
  share-profiles:
    build: .
    user: root
    entrypoint: [sh, -c, "chgrp 10001 /profiles && chmod g+rwx /profiles || true"]
    volumes: ["./profiles:/profiles"]
    network_mode: none
    read_only: true
    cap_drop: [ALL]
    cap_add: [CHOWN, FOWNER]
    security_opt: ["no-new-privileges:true"]
volumes:
  data:
