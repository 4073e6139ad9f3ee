// Runs the cleaner's bundle once, from a cold start and in a process of its own, as Lambda would.
// It is plain JavaScript so that no TypeScript loader counts towards the peak.
import { pathToFileURL } from "node:url";

const [bundle, request] = process.argv.slice(2);
const { handler } = await import(pathToFileURL(bundle).href);
const answer = await handler(JSON.parse(request), {});
const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
console.log(JSON.stringify({ answer, peakMb: maxRSS / 1024, cpuMs: (userCPUTime + systemCPUTime) / 1000 }));
process.exit();
