//! Drives headless Chromium through its DevTools protocol: JSON messages on a pair of pipes.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

const PATIENCE: Duration = Duration::from_secs(60);

/// Chromium wants the pipes as descriptors 3 and 4. Its sandbox does not work for root.
const LAUNCH: &str = r#"exec chromium --headless --no-sandbox --disable-gpu --remote-debugging-pipe \
    --disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND' \
    --window-size=1280,800 --user-data-dir="$0" 3<&0 4>&1 </dev/null >"$0/log" 2>&1"#;

pub struct Browser {
    process: Child,
    commands: ChildStdin,
    messages: Receiver<Value>,
    profile: TempDir,
    last_id: u64,
    session: Option<Value>,
    events: Vec<Value>,
}

impl Browser {
    pub fn start() -> Browser {
        let profile = TempDir::new().unwrap();
        let mut shell = Command::new("sh");
        shell.args(["-c", LAUNCH]).arg(profile.path()).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = shell.spawn().unwrap();
        let (commands, replies) = (process.stdin.take().unwrap(), process.stdout.take().unwrap());
        let (sender, messages) = channel();
        std::thread::spawn(move || {
            for message in BufReader::new(replies).split(0).map_while(Result::ok) {
                _ = sender.send(serde_json::from_slice(&message).unwrap());
            }
        });
        let mut browser = Browser {
            process,
            commands,
            messages,
            profile,
            last_id: 0,
            session: None,
            events: vec![],
        };

        let tab = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attach = json!({ "targetId": tab["targetId"], "flatten": true });
        browser.session = Some(browser.call("Target.attachToTarget", attach)["sessionId"].take());
        for domain in ["Page", "Runtime", "Log", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        let mut command = json!({ "id": self.last_id, "method": method, "params": params });
        self.session.iter().for_each(|session| command["sessionId"] = session.clone());
        // If Chromium has gone, the wait below says why.
        _ = self.commands.write_all(format!("{command}\0").as_bytes());
        loop {
            let mut message = self.receive();
            if message["id"] == self.last_id {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
            self.events.push(message);
        }
    }

    fn receive(&self) -> Value {
        self.messages.recv_timeout(PATIENCE).unwrap_or_else(|error| {
            let log = std::fs::read_to_string(self.profile.path().join("log")).unwrap_or_default();
            panic!("no answer from `chromium`, which must be on the PATH: {error}\n{log}")
        })
    }

    pub fn open(&mut self, page: &Path) {
        self.events.retain(|event| event["method"] != "Page.loadEventFired");
        self.call("Page.navigate", json!({ "url": format!("file://{}", page.display()) }));
        while !self.events.iter().any(|event| event["method"] == "Page.loadEventFired") {
            self.events.push(self.receive());
        }
    }

    /// The value of a JavaScript expression, once the page has drawn what it had to.
    pub fn evaluate(&mut self, expression: &str) -> Value {
        // A frame's resize observers run after its animation callbacks, so this takes two frames.
        let frame = "new Promise(requestAnimationFrame)";
        let expression = format!("{frame}.then(() => {frame}).then(() => {expression})");
        let params =
            json!({ "expression": expression, "returnByValue": true, "awaitPromise": true });
        let mut reply = self.call("Runtime.evaluate", params);
        assert!(reply["exceptionDetails"].is_null(), "{expression}: {reply}");
        reply["result"]["value"].take()
    }

    /// The visible text of each element that `selector` matches.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let all = format!("[...document.querySelectorAll({})]", json!(selector));
        let texts = self
            .evaluate(&format!("{all}.map((own) => (own.innerText ?? own.textContent).trim())"));
        serde_json::from_value(texts).unwrap()
    }

    /// Moves the mouse to the first match of `selector` that has `text` in it.
    pub fn point_at(&mut self, selector: &str, text: &str) -> Value {
        let all = format!("[...document.querySelectorAll({})]", json!(selector));
        let element = format!("{all}.find((own) => own.textContent.includes({}))", json!(text));
        self.evaluate(&format!("{element}.scrollIntoView({{ block: 'nearest' }})"));
        let frame = self.evaluate(&format!("{element}.getBoundingClientRect().toJSON()"));
        let [x, y] = ["x", "y"].map(|axis| frame[axis].as_f64().unwrap());
        let event = json!({ "type": "mouseMoved", "x": x + 3.0, "y": y + 6.0 });
        self.call("Input.dispatchMouseEvent", event.clone());
        event
    }

    pub fn click(&mut self, selector: &str, text: &str) {
        let mut event = self.point_at(selector, text);
        (event["button"], event["clickCount"]) = ("left".into(), 1.into());
        for kind in ["mousePressed", "mouseReleased"] {
            event["type"] = kind.into();
            self.call("Input.dispatchMouseEvent", event.clone());
        }
    }

    pub fn press(&mut self, key: &str) {
        for kind in ["keyDown", "keyUp"] {
            self.call("Input.dispatchKeyEvent", json!({ "type": kind, "key": key }));
        }
    }

    /// What has reached the console, and the requests for anything but a page that was opened.
    pub fn complaints(&mut self) -> Vec<Value> {
        self.evaluate("0");
        let is_complaint = |event: &Value| match event["method"].as_str().unwrap_or_default() {
            "Runtime.consoleAPICalled" | "Runtime.exceptionThrown" | "Log.entryAdded" => true,
            "Network.requestWillBeSent" => {
                let url = event["params"]["request"]["url"].as_str().unwrap();
                let is_page = event["params"]["type"] == "Document" && url.starts_with("file:");
                !is_page && !url.starts_with("data:")
            }
            _ => false,
        };
        self.events.drain(..).filter(is_complaint).collect()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        _ = self.commands.write_all(b"{\"id\":0,\"method\":\"Browser.close\"}\0");
        let start = Instant::now();
        while matches!(self.process.try_wait(), Ok(None)) && start.elapsed().as_secs() < 5 {
            std::thread::sleep(Duration::from_millis(20));
        }
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
