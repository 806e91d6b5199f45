FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /build
COPY pom.xml ./
COPY .mvn .mvn
COPY docs/errors.md docs/
COPY src/main src/main
RUN --mount=type=cache,target=/root/.m2 mvn --batch-mode --no-transfer-progress -DskipTests package

FROM eclipse-temurin:17-jre
RUN useradd --uid 10001 --user-group --no-create-home hindsight \
    && install -d -o hindsight -g hindsight /data
COPY --from=build /build/target/hindsight.jar /opt/hindsight.jar
USER 10001
# Beyond loopback the service needs a key. Without HINDSIGHT_KEYS_ADMIN it makes one and logs it once.
ENV SERVER_ADDRESS=0.0.0.0 \
    HINDSIGHT_DATA_DIR=/data \
    JDK_JAVA_OPTIONS=-Xmx512m
# Holds the embedded database, which runs unless SPRING_DATASOURCE_URL is set.
VOLUME /data
EXPOSE 8080
# By bash, since the image promises no HTTP client.
HEALTHCHECK --interval=10s --timeout=10s --start-period=120s \
    CMD ["bash", "-c", "exec 3<>/dev/tcp/127.0.0.1/${SERVER_PORT:-8080} && printf 'GET /actuator/health HTTP/1.0\\r\\n\\r\\n' >&3 && grep -q '^HTTP/1.1 200' <&3"]
ENTRYPOINT ["java", "-jar", "/opt/hindsight.jar"]
