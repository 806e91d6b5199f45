hindsight:
  data-dir: ./hindsight-data

server:
  address: 127.0.0.1
  # Room for long filters and keys.
  max-http-request-header-size: 64KB
  tomcat:
    # What people type into a URL without encoding it.
    relaxed-query-chars: ['"', '<', '>', '[', '\', ']', '^', '`', '{', '|', '}']
    relaxed-path-chars: ['"', '<', '>', '[', ']', '^', '`', '{', '|', '}']
    # Many clients read no answer until they have sent everything, so a refused upload is read to its end.
    max-swallow-size: 1GB
    threads:
      # A hundred each for bodies that are awaited, for loads that wait their turn, and for all other requests.
      max: 300

spring:
  application:
    name: hindsight
  autoconfigure:
    exclude:
      - org.springframework.boot.security.autoconfigure.UserDetailsServiceAutoConfiguration
      - org.springframework.boot.webmvc.autoconfigure.error.ErrorMvcAutoConfiguration
  mvc:
    # Nothing listens to them.
    publish-request-handled-events: false
    formcontent:
      # It would consume the body of a PUT that claims to be a form, as curl's do by default.
      filter:
        enabled: false
  servlet:
    multipart:
      # Uploads stream their forms themselves.
      enabled: false
  main:
    banner-mode: off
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
    write:
      write-bigdecimal-as-plain: true

springdoc:
  paths-to-match: /api/**
  default-produces-media-type: application/json
  # Both are enabled by default, but springdoc warns at every start unless that is spelled out.
  api-docs:
    enabled: true
  swagger-ui:
    enabled: true
    try-it-out-enabled: true
    disable-swagger-default-url: true

management:
  # Timing each query of each request has a cost that shows in small ones.
  metrics:
    data:
      repository:
        autotime:
          enabled: false
  endpoints:
    web:
      exposure:
        include: health, prometheus

logging:
  level:
    org.hibernate: warn
    org.flywaydb.core.internal.command.DbMigrate: warn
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
    # These quote a catalog's properties and its answers, credentials and all. The target's status has the reason.
    org.apache.iceberg: "off"
    org.apache.hc: "off"
    software.amazon.awssdk: "off"
