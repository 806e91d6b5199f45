hindsight:
  data-dir: ./hindsight-data

server:
  address: 127.0.0.1
  shutdown: graceful
  # Room for long filters and keys.
  max-http-request-header-size: 64KB
  tomcat:
    # What people type into a URL without encoding it.
    relaxed-query-chars: ['"', '<', '>', '[', '\', ']', '^', '`', '{', '|', '}']
    relaxed-path-chars: ['"', '<', '>', '[', ']', '^', '`', '{', '|', '}']
    # Many clients read no answer until they have sent everything, so a refused upload is read to its end.
    max-swallow-size: 1GB

spring:
  application:
    name: hindsight
  autoconfigure:
    exclude:
      - org.springframework.boot.security.autoconfigure.UserDetailsServiceAutoConfiguration
      - org.springframework.boot.webmvc.autoconfigure.error.ErrorMvcAutoConfiguration
  mvc:
    async:
      # An export takes as long as it takes.
      request-timeout: -1
    formcontent:
      filter:
        enabled: false
  servlet:
    multipart:
      # Uploads stream their forms themselves.
      enabled: false
  main:
    banner-mode: off
  lifecycle:
    timeout-per-shutdown-phase: 30s
  datasource:
    hikari:
      maximum-pool-size: 16
      minimum-idle: 4
      # A caller is better served by a quick 503 than by a long wait.
      connection-timeout: 5000
      validation-timeout: 2000
      data-source-properties:
        ApplicationName: hindsight
        tcpKeepAlive: true
        # The detail of an error quotes rows, and erasing a member cannot reach a log.
        logServerErrorDetail: false
  flyway:
    schemas: hindsight
  jpa:
    open-in-view: false
    hibernate:
      ddl-auto: validate
    properties:
      hibernate.default_schema: hindsight
  jackson:
    deserialization:
      use-big-decimal-for-floats: true
    write:
      write-bigdecimal-as-plain: true

springdoc:
  paths-to-match: /api/**
  default-produces-media-type: application/json
  api-docs:
    enabled: true
  swagger-ui:
    enabled: true
    try-it-out-enabled: true
    disable-swagger-default-url: true

management:
  endpoints:
    web:
      exposure:
        include: health, prometheus

logging:
  level:
    org.hibernate: warn
    org.springframework.data: warn
    org.springframework.orm: warn
    org.apache.catalina: warn
    # Its notes on malformed requests quote the URL, which can hold a member's key.
    org.apache.coyote: warn
    org.springframework.web.servlet: error
    # When a rollback fails too, it logs the first failure, which can be a refusal that quotes rows.
    org.springframework.transaction.support.TransactionTemplate: "off"
    # A source's driver would quote its URL, password and all, or its rows. The failed load has the reason.
    org.postgresql.Driver: "off"
    org.postgresql.util.PGPropertyUtil: "off"
    org.mariadb.jdbc: "off"
    com.microsoft.sqlserver: "off"
