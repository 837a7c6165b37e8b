package dev.waybill.signin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.source.JWKSource;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.jwk.source.RateLimitReachedException;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.DefaultJOSEObjectTypeVerifier;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jose.util.JSONObjectUtils;
import com.nimbusds.jose.util.ResourceRetriever;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.User;
import dev.waybill.api.WaybillException;
import dev.waybill.log.Warnings;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URL;
import java.net.URLEncoder;
import java.text.ParseException;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The company's OpenID Connect provider: the code flow with PKCE for browsers, and its access tokens for programs. */
final class OpenIdProvider {
    static final String ISSUER = "waybill.oidc.issuer";

    private static final int TIME_OUT_MILLIS = 5000;
    private static final int MAX_ANSWER_BYTES = 1 << 20;

    private final Warnings warnings = new Warnings(OpenIdProvider.class);
    private final ResourceRetriever documents =
            new DefaultResourceRetriever(TIME_OUT_MILLIS, TIME_OUT_MILLIS, MAX_ANSWER_BYTES);
    private final String issuer;
    private final String clientId;
    private final String clientSecret;
    private final String audience;
    private final String scope;
    private final String nameClaim;
    private final String groupsClaim;
    private final GroupMap groups;
    private volatile @Nullable Endpoints endpoints;

    private record Endpoints(URI authorization, URI token, JWKSource<SecurityContext> keys) {}

    /** What ties the provider's answer to the browser that asked. The browser keeps it in a cookie meanwhile. */
    record Attempt(String state, String nonce, String verifier) {
        static Attempt fresh() {
            return new Attempt(Secrets.random(), Secrets.random(), Secrets.random());
        }

        static Optional<Attempt> parse(String cookie) {
            String[] parts = cookie.split("\\.", -1);
            return parts.length == 3 ? Optional.of(new Attempt(parts[0], parts[1], parts[2])) : Optional.empty();
        }

        String cookie() {
            return String.join(".", state, nonce, verifier);
        }
    }

    OpenIdProvider(Settings settings, GroupMap groups) {
        this.groups = groups;
        issuer = Settings.secureUrl(ISSUER, settings.required(ISSUER), "http").toString();
        clientId = settings.required("waybill.oidc.client.id");
        clientSecret = settings.secret("waybill.oidc.client.secret");
        audience = settings.text("waybill.oidc.audience").orElse(clientId);
        scope = settings.text("waybill.oidc.scope").orElse("openid profile");
        nameClaim = settings.text("waybill.oidc.name.claim").orElse("sub");
        groupsClaim = settings.text("waybill.oidc.groups.claim").orElse("groups");
    }

    URI signInPage(Attempt attempt, String callback) {
        URI page = endpoints().authorization();
        return URI.create(page
                + (page.getQuery() == null ? "?" : "&")
                + form(Map.of(
                        "response_type",
                        "code",
                        "client_id",
                        clientId,
                        "redirect_uri",
                        callback,
                        "scope",
                        scope,
                        "state",
                        attempt.state(),
                        "nonce",
                        attempt.nonce(),
                        "code_challenge",
                        Secrets.sha256(attempt.verifier()),
                        "code_challenge_method",
                        "S256")));
    }

    Optional<User> redeem(Attempt attempt, String code, String callback) {
        String request = form(Map.of(
                "grant_type",
                "authorization_code",
                "code",
                code,
                "redirect_uri",
                callback,
                "code_verifier",
                attempt.verifier()));
        try {
            var connection = (HttpURLConnection) endpoints().token().toURL().openConnection();
            connection.setConnectTimeout(TIME_OUT_MILLIS);
            connection.setReadTimeout(TIME_OUT_MILLIS);
            connection.setInstanceFollowRedirects(false);
            connection.setDoOutput(true);
            String client = URLEncoder.encode(clientId, UTF_8) + ":" + URLEncoder.encode(clientSecret, UTF_8);
            connection.setRequestProperty(
                    "Authorization", "Basic " + Base64.getEncoder().encodeToString(client.getBytes(UTF_8)));
            try (OutputStream out = connection.getOutputStream()) {
                out.write(request.getBytes(UTF_8));
            }
            if (connection.getResponseCode() == HttpURLConnection.HTTP_BAD_REQUEST) {
                return Optional.empty();
            }
            try (InputStream in = connection.getInputStream()) {
                Object idToken = JSONObjectUtils.parse(new String(in.readNBytes(MAX_ANSWER_BYTES), UTF_8))
                        .get("id_token");
                return verify(
                        String.valueOf(idToken), clientId, new JWTClaimsSet.Builder().claim("nonce", attempt.nonce()));
            }
        } catch (IOException | ParseException e) {
            throw unreachable(e);
        }
    }

    Optional<User> bearerOf(String accessToken) {
        return verify(accessToken, audience, new JWTClaimsSet.Builder());
    }

    private Optional<User> verify(String token, String wantedAudience, JWTClaimsSet.Builder exactly) {
        var processor = new DefaultJWTProcessor<>();
        processor.setJWSTypeVerifier(
                new DefaultJOSEObjectTypeVerifier<>(JOSEObjectType.JWT, new JOSEObjectType("at+jwt"), null));
        processor.setJWSKeySelector(new JWSVerificationKeySelector<>(
                JWSAlgorithm.Family.SIGNATURE, endpoints().keys()));
        processor.setJWTClaimsSetVerifier(new DefaultJWTClaimsVerifier<>(
                wantedAudience, exactly.issuer(issuer).build(), new HashSet<>(List.of("exp", nameClaim))));
        try {
            Map<String, Object> claims = processor.process(token, null).getClaims();
            Object name = claims.get(nameClaim);
            // Nimbus takes a claim that is null for one that is there.
            if (name == null || claims.get("exp") == null) {
                return Optional.empty();
            }
            return Optional.of(new User(name.toString(), groups.ours(groupsIn(claims))));
        } catch (ParseException | BadJOSEException | RateLimitReachedException refused) {
            return Optional.empty();
        } catch (JOSEException e) {
            throw unreachable(e);
        }
    }

    /** The claim's name may be a path, as Keycloak's {@code realm_access.roles} is. */
    private List<String> groupsIn(Map<String, Object> claims) {
        Object value = claims;
        for (String step :
                claims.containsKey(groupsClaim) ? new String[] {groupsClaim} : groupsClaim.split("\\.", -1)) {
            value = value instanceof Map<?, ?> object ? object.get(step) : null;
        }
        return value instanceof List<?> list
                ? list.stream().map(String::valueOf).toList()
                : value instanceof String one ? List.of(one) : List.of();
    }

    /** Asked at first need, so that the server starts while the provider is down. */
    private Endpoints endpoints() {
        Endpoints known = endpoints;
        if (known != null) {
            return known;
        }
        try {
            URL discovery = URI.create(issuer.replaceFirst("/$", "") + "/.well-known/openid-configuration")
                    .toURL();
            Map<String, Object> found =
                    JSONObjectUtils.parse(documents.retrieveResource(discovery).getContent());
            if (!issuer.equals(found.get("issuer"))) {
                throw Settings.invalid(ISSUER, "must be written as the provider writes it: " + found.get("issuer"));
            }
            // With no refresh ahead, it starts no thread that would outlive the application.
            JWKSource<SecurityContext> keys = JWKSourceBuilder.create(
                            url(found, "jwks_uri").toURL(), documents)
                    .refreshAheadCache(false)
                    .build();
            known = new Endpoints(url(found, "authorization_endpoint"), url(found, "token_endpoint"), keys);
            endpoints = known;
            return known;
        } catch (IOException | ParseException e) {
            throw unreachable(e);
        }
    }

    private static URI url(Map<String, Object> discovered, String name) {
        return Settings.secureUrl(ISSUER + "'s " + name, String.valueOf(discovered.get(name)), "http");
    }

    private static String form(Map<String, String> fields) {
        return fields.entrySet().stream()
                .map(field -> field.getKey() + "=" + URLEncoder.encode(field.getValue(), UTF_8))
                .collect(Collectors.joining("&"));
    }

    private WaybillException unreachable(Exception cause) {
        warnings.warn("The OpenID provider " + issuer + " cannot be used: " + cause
                + ". Its users cannot sign in until it answers. Check it, and the WAYBILL_OIDC_ settings");
        return new WaybillException(
                ErrorCode.BUSY, "The company's sign-in cannot be reached. Try again shortly", cause);
    }
}
