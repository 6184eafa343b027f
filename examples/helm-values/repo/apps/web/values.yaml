url: https://www.${DOMAIN}
