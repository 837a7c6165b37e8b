package dev.waybill.signin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.sun.net.httpserver.HttpServer;
import dev.waybill.api.User;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OpenIdProviderTest {
    private static final String FAR_AHEAD = "4102444800";

    private HttpServer server;
    private ECKey key;
    private String issuer;
    private OpenIdProvider provider;

    @BeforeEach
    void start() throws IOException, JOSEException {
        key = new ECKeyGenerator(Curve.P_256).generate();
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        issuer = "http://127.0.0.1:" + server.getAddress().getPort();
        serve("/keys", new JWKSet(key).toString());
        serve(
                "/.well-known/openid-configuration",
                "{'issuer':'@','jwks_uri':'@/keys','authorization_endpoint':'@/in','token_endpoint':'@/token'}");
        server.start();
        Map<String, String> given = Map.of(
                OpenIdProvider.ISSUER,
                issuer,
                "waybill.oidc.client.id",
                "waybill",
                "waybill.oidc.client.secret",
                "secret",
                "waybill.oidc.name.claim",
                "email");
        var settings = new Settings(name -> Optional.ofNullable(given.get(name)));
        provider = new OpenIdProvider(settings, new GroupMap(settings));
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void aTokenNamesItsUserByTheChosenClaim() throws JOSEException {
        assertThat(bearerOf("'ann@example.com'", FAR_AHEAD)).map(User::name).contains("ann@example.com");
    }

    @Test
    void peopleWhoseNameIsNullDoNotShareAnAccount() throws JOSEException {
        assertThat(bearerOf("null", FAR_AHEAD)).isEmpty();
    }

    @Test
    void aTokenWhoseExpiryIsNullIsNotGoodForEver() throws JOSEException {
        assertThat(bearerOf("'ann@example.com'", "null")).isEmpty();
    }

    private Optional<User> bearerOf(String email, String expiry) throws JOSEException {
        String claims = "{'iss':'" + issuer + "','aud':'waybill','email':" + email + ",'exp':" + expiry + "}";
        var token = new JWSObject(new JWSHeader(JWSAlgorithm.ES256), new Payload(claims.replace('\'', '"')));
        token.sign(new ECDSASigner(key));
        return provider.bearerOf(token.serialize());
    }

    /** In the JSON, {@code '} stands for {@code "} and {@code @} for the issuer. */
    private void serve(String path, String json) {
        byte[] body = json.replace('\'', '"').replace("@", issuer).getBytes(UTF_8);
        server.createContext(path, exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(200, body.length);
                exchange.getResponseBody().write(body);
            }
        });
    }
}
