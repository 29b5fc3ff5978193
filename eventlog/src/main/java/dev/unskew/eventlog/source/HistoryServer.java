package dev.unskew.eventlog.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.unskew.core.BadInputException;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Downloads a log, given any page of its application on a History Server, or its own address. */
final class HistoryServer {
  private static final Pattern APPLICATION =
      Pattern.compile("(.*?)/(?:history|api/v1/applications)/([^/]+(?:/\\d+(?=/|$))?)(?:/.*)?");
  private static final int CONNECT_MILLIS = 15_000;

  /** The server packs the whole log before it sends the first byte. */
  private static final int READ_MILLIS = 300_000;

  private HistoryServer() {}

  /** {@code address} without the parts that can hold a password or a signature. */
  static String shown(String address) {
    return address.replaceFirst("[?#].*", "").replaceFirst("//[^/]*@", "//");
  }

  static InputStream download(String address, @Nullable String appId) throws IOException {
    URI logs = logsAddress(address, appId);
    HttpURLConnection connection = (HttpURLConnection) logs.toURL().openConnection();
    connection.setConnectTimeout(CONNECT_MILLIS);
    connection.setReadTimeout(READ_MILLIS);
    connection.setRequestProperty("Accept", "*/*");
    if (logs.getUserInfo() != null) {
      String login = Base64.getEncoder().encodeToString(logs.getUserInfo().getBytes(UTF_8));
      connection.setRequestProperty("Authorization", "Basic " + login);
    }
    int status = connection.getResponseCode();
    if (status == HttpURLConnection.HTTP_OK) {
      return connection.getInputStream();
    }
    connection.disconnect();
    String hint =
        switch (status) {
          case 401, 403 -> "; it wants a login, so download the log and pass the file";
          case 404 -> "; it has no such application";
          default -> "";
        };
    throw new BadInputException(shown(logs.toString()) + ": the server answered " + status + hint);
  }

  private static URI logsAddress(String address, @Nullable String appId) {
    try {
      URI uri = new URI(address);
      String server = uri.getScheme() + "://" + uri.getRawAuthority();
      String path = requireNonNullElse(uri.getRawPath(), "");
      Matcher page = APPLICATION.matcher(path);
      if (page.matches()) {
        return new URI(server + page.group(1) + "/api/v1/applications/" + page.group(2) + "/logs");
      }
      if (!path.isEmpty() && !path.endsWith("/")) {
        return uri;
      }
      if (appId == null) {
        throw new BadInputException(
            shown(address) + ": names no application; add --app ID, or pass its page's address");
      }
      String root = server + (path.isEmpty() ? "/" : path);
      return new URI(root + "api/v1/applications/" + URLEncoder.encode(appId, UTF_8) + "/logs");
    } catch (URISyntaxException e) {
      throw new BadInputException(shown(address) + ": is no valid address: " + e.getReason(), e);
    }
  }
}
