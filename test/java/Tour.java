import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import okhttp3.*;
import org.joda.time.DateTime;
import org.joda.time.DateTimeZone;
import org.openapitools.client.ApiClient;
import org.openapitools.client.api.*;
import org.openapitools.client.model.*;
import org.springframework.http.client.HttpComponentsClientHttpRequestFactory;
import org.springframework.http.converter.json.Jackson2ObjectMapperBuilder;
import org.springframework.http.converter.json.MappingJackson2HttpMessageConverter;
import org.springframework.web.client.HttpClientErrorException;
import org.springframework.web.client.RestTemplate;

/** What an app does, through the generated client. Takes the stack's URL, and prints what it saw as JSON. */
public class Tour {
  static final String ANN = "auth0|ann";
  static final String GIF = "R0lGODlhAQABAIAAAAAAAP///yH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==";
  static final OkHttpClient http = new OkHttpClient();
  static final ObjectMapper json =
      Jackson2ObjectMapperBuilder.json().serializationInclusion(JsonInclude.Include.NON_NULL).build();
  static final Map<String, Object> seen = new LinkedHashMap<>();
  static String url;

  public static void main(String[] args) throws Exception {
    url = args[0];
    ApiClient ann = signIn(ANN, false);
    ApiClient bob = signIn("bob", false);
    seen.put("health", new HealthApi(ann).getHealth().getStatus());
    meet(ann, bob);
    String postId = post(ann, bob);
    react(ann, bob, postId);
    readTrends(bob);
    moderate(signIn("moderator", true), bob, postId);
    System.out.write(json.writeValueAsBytes(seen));
    System.out.flush();
  }

  static void meet(ApiClient ann, ApiClient bob) throws Exception {
    new PeopleApi(ann).updateMe(new ProfileUpdate().name("Zoë Ann").handle("ann"));
    seen.put("profile", new PeopleApi(ann).updateMe(new ProfileUpdate().bio("Runs")));
    PeopleApi people = new PeopleApi(bob);
    people.followUser(ANN);
    seen.put("found", eventually(() -> people.searchUsers("zoë a", null, null).getItems(), hasSize(1)));
  }

  static String post(ApiClient ann, ApiClient bob) throws Exception {
    PostsApi posts = new PostsApi(ann);
    FeedApi feed = new FeedApi(bob);
    // Kotlin's and Swift's generators send each parameter's default.
    String since = feed.getFeed(20, null, "latest", false, null, false, false).getPollCursor();

    posts.createPost(new NewPost().text("First"), null);
    NewPost draft = new NewPost().text("10 km #Fußball").addMediaIdsItem(upload(posts));
    draft.geo(new Geo().country("BR").city("São Paulo")).custom(Map.of("km", 10));
    String postId = posts.createPost(draft, "draft-1").getPostId();
    seen.put("repeatIsSamePost", posts.createPost(draft, "draft-1").getPostId().equals(postId));
    seen.put("edited", posts.editPost(postId, new PostEdit().text("11 km #Fußball")));

    seen.put("polled", eventually(() -> feed.getFeed(20, null, "latest", false, since, false, false).getItems(), hasSize(2)));
    List<Post> paged = new ArrayList<>();
    String cursor = null;
    do {
      FeedPage page = feed.getFeed(1, cursor, null, null, null, null, null);
      paged.addAll(page.getItems());
      cursor = page.getNextCursor();
    } while (cursor != null);
    seen.put("paged", paged);
    return postId;
  }

  static void react(ApiClient ann, ApiClient bob, String postId) throws Exception {
    PostsApi posts = new PostsApi(bob);
    posts.likePost(postId, null);
    posts.createPost(new NewPost().text("Well done").replyTo(postId), null);
    seen.put("quote", posts.createPost(new NewPost().text("Look").quoteOf(postId), null));
    seen.put("replies", eventually(() -> posts.listReplies(postId, null, null, null).getItems(), hasSize(1)));

    NotificationsApi inbox = new NotificationsApi(ann);
    List<Notification> all = eventually(() -> inbox.listNotifications(null, null).getItems(), hasSize(4));
    seen.put("notifications", all.stream().map(Notification::getType).sorted().toList());
    inbox.markNotificationsRead(new ReadMarkUpdate().upTo(all.get(0).getId()));
    seen.put("unread", inbox.getUnreadCount().getCount());
  }

  static void readTrends(ApiClient client) throws Exception {
    DateTime now = DateTime.now(DateTimeZone.forOffsetHours(2));
    TrendsApi trends = new TrendsApi(client);
    Callable<List<Trend>> read = () -> trends
        .getTrending(null, now.minusMinutes(10), now, "BR", "São Paulo", null, "posts", 30, false, null, null)
        .getItems();
    seen.put("trends", eventually(read, hasSize(1)));
  }

  static void moderate(ApiClient moderator, ApiClient bob, String postId) throws Exception {
    new PostsApi(bob).createReport(new NewReport().postId(postId).reason("spam"));
    AdminApi admin = new AdminApi(moderator);
    seen.put("reports", eventually(() -> admin.listReports(null, null, "open").getItems(), hasSize(1)));
    admin.removePost(postId);
    try {
      admin.removePost(postId);
    } catch (HttpClientErrorException refusal) {
      seen.put("refusal", json.readValue(refusal.getResponseBodyAsByteArray(), Problem.class));
    }
  }

  static String upload(PostsApi posts) throws Exception {
    Upload upload = posts.createUpload(new UploadRequest().contentType(UploadRequest.ContentTypeEnum.IMAGE_GIF));
    MultipartBody.Builder form = new MultipartBody.Builder().setType(MultipartBody.FORM);
    upload.getUpload().getFields().forEach(form::addFormDataPart);
    form.addFormDataPart("file", "dot.gif", RequestBody.create(null, Base64.getDecoder().decode(GIF)));
    send(upload.getUpload().getUrl(), form.build());
    return upload.getMediaId();
  }

  static ApiClient signIn(String userId, boolean admin) throws Exception {
    byte[] request = json.writeValueAsBytes(Map.of("user_id", userId, "admin", admin));
    String answer = send(url + "/local/token", RequestBody.create(null, request));
    RestTemplate template = new RestTemplate(List.of(new MappingJackson2HttpMessageConverter(json)));
    template.setRequestFactory(new HttpComponentsClientHttpRequestFactory());
    ApiClient client = new ApiClient(template).setBasePath(url);
    client.setBearerToken(json.readTree(answer).get("access_token").asText());
    return client;
  }

  static String send(String address, RequestBody body) throws Exception {
    try (Response response = http.newCall(new Request.Builder().url(address).post(body).build()).execute()) {
      if (!response.isSuccessful()) throw new IllegalStateException(response.body().string());
      return response.body().string();
    }
  }

  static <Item> Predicate<List<Item>> hasSize(int size) {
    return list -> list.size() == size;
  }

  /** Gives the last value after a minute, so that the test shows what was there instead. */
  static <Value> Value eventually(Callable<Value> read, Predicate<Value> isReady) throws Exception {
    long deadline = System.currentTimeMillis() + 60_000;
    Value value = read.call();
    while (!isReady.test(value) && System.currentTimeMillis() < deadline) {
      Thread.sleep(200);
      value = read.call();
    }
    return value;
  }
}
