import { Construct } from "constructs";
import { CLEANING_SECONDS } from "../../lambdas/contract/media.ts";
import type { Access } from "../blocks/access.ts";
import { Handler } from "../blocks/handler.ts";
import type { PartProps } from "../blocks/part.ts";
import type { Media } from "./media.ts";

/** The one function that opens users' images and videos. It reaches no table, and cannot write where they are served. */
export class ImageCleaner extends Construct {
  readonly invoke: Access;

  constructor(scope: Construct, id: string, props: PartProps & { media: Media }) {
    super(scope, id);
    const { lambda } = new Handler(this, "Worker", props, {
      bundle: "images",
      description: "Checks an image or a video, strips its metadata and makes its thumbnail",
      timeoutSeconds: CLEANING_SECONDS,
      memoryMb: 2048,
      needs: [props.media.clean],
    });
    this.invoke = {
      env: "imageCleaner",
      value: lambda.functionName,
      grants: [{ actions: ["lambda:InvokeFunction"], resource: lambda.functionArn }],
    };
    props.monitoring.watchThrottles(this, [lambda]);
  }
}
