package dev.waybill.domain.setup;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.waybill.domain.DeployedAdapter;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.transform.TransformerException;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.stream.StreamResult;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import org.w3c.dom.Document;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;

/**
 * A domain's configuration, changed in memory and saved in one step. It is edited as a file because asadmin needs a running
 * server, and a start without the set-up is what loses a crashed domain's transactions.
 */
final class DomainXml {
    static final String SERVER = "/domain/servers/server[@name='server']";
    static final String CONFIG = "/domain/configs/config[@name=" + SERVER + "/@config-ref]";
    static final String TRANSACTIONS = CONFIG + "/transaction-service";

    private final Path domain;
    private final Path file;
    private final Document document;

    DomainXml(Path domain) throws IOException {
        this.domain = domain;
        this.file = domain.resolve("config/domain.xml");
        if (!Files.exists(file)) {
            throw new Refusal(domain + " is not the folder of a domain: it has no config/domain.xml.");
        }
        try {
            this.document =
                    DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(file.toFile());
        } catch (SAXException | ParserConfigurationException e) {
            throw new Refusal("cannot read " + file + ": " + e.getMessage());
        }
    }

    static String application(String name) {
        return "/domain/applications/application[@name='" + name + "']";
    }

    Path file() {
        return file;
    }

    List<Element> all(String path) {
        try {
            var nodes =
                    (NodeList) XPathFactory.newInstance().newXPath().evaluate(path, document, XPathConstants.NODESET);
            return IntStream.range(0, nodes.getLength())
                    .mapToObj(i -> (Element) nodes.item(i))
                    .toList();
        } catch (XPathExpressionException e) {
            throw new IllegalArgumentException(path, e);
        }
    }

    Optional<Element> find(String path) {
        return all(path).stream().findFirst();
    }

    /** The child of that name, which is added if it is absent. */
    Element child(String parent, String name) {
        return find(parent + "/" + name)
                .orElseGet(() -> add(find(parent).orElseThrow(() -> new Refusal(file + " lacks " + parent)), name));
    }

    /** Adds an element, with its attributes as names and values in turn. */
    Element add(Element parent, String name, String... attributes) {
        Element element = document.createElement(name);
        for (int i = 0; i < attributes.length; i += 2) {
            element.setAttribute(attributes[i], attributes[i + 1]);
        }
        parent.appendChild(element);
        return element;
    }

    void remove(String path) {
        all(path).forEach(element -> element.getParentNode().removeChild(element));
    }

    Optional<String> property(String owner, String name) {
        return find(owner + "/property[@name='" + name + "']").map(property -> property.getAttribute("value"));
    }

    void setProperty(String owner, String name, String value) {
        find(owner + "/property[@name='" + name + "']")
                .orElseGet(() -> add(find(owner).orElseThrow(), "property", "name", name))
                .setAttribute("value", value);
    }

    /** A system property of the server, from the most specific place that sets it. */
    Optional<String> systemProperty(String name) {
        String option = "-D" + name + "=";
        return List.of(SERVER, CONFIG, "/domain").stream()
                .flatMap(owner -> all(owner + "/system-property[@name='" + name + "']").stream())
                .map(property -> property.getAttribute("value"))
                .findFirst()
                .or(() -> all(CONFIG + "/java-config/jvm-options").stream()
                        .map(element -> element.getTextContent().strip())
                        .filter(text -> text.startsWith(option))
                        .map(text -> text.substring(option.length()))
                        .findFirst())
                .map(value -> value.replace("${com.sun.aas.instanceRoot}", domain.toString()));
    }

    Element addApplication(String name) {
        add(find(SERVER).orElseThrow(), "application-ref", "ref", name, "virtual-servers", "server");
        return add(child("/domain", "applications"), "application", "name", name, "object-type", "user");
    }

    void removeApplication(String name) {
        remove(application(name));
        remove("//application-ref[@ref='" + name + "']");
    }

    List<DeployedAdapter> adapters() {
        List<DeployedAdapter> found = new ArrayList<>();
        for (Element module : all("/domain/applications/application/module[engine/@sniffer='connector']")) {
            Element application = (Element) module.getParentNode();
            String location = application
                    .getAttribute("location")
                    .replace("${com.sun.aas.instanceRootURI}", domain.toUri().toString());
            if (!location.contains("${")) {
                Path folder = Path.of(URI.create(location)).normalize();
                DeployedAdapter.in(application.getAttribute("name"), folder, module.getAttribute("name"))
                        .ifPresent(found::add);
            }
        }
        return found;
    }

    void save() throws IOException {
        Path partial = Files.copy(file, file.resolveSibling("domain.xml.partial"), COPY_ATTRIBUTES, REPLACE_EXISTING);
        try (OutputStream out = Files.newOutputStream(partial, WRITE, TRUNCATE_EXISTING, SYNC)) {
            TransformerFactory.newInstance().newTransformer().transform(new DOMSource(document), new StreamResult(out));
        } catch (TransformerException e) {
            throw new IOException("Cannot write " + partial, e);
        }
        Files.move(partial, file, ATOMIC_MOVE);
    }
}
