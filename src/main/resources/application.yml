hindsight:
  data-dir: ./hindsight-data

server:
  address: 127.0.0.1
  shutdown: graceful

spring:
  application:
    name: hindsight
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
